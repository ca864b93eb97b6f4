#include "vm/jdk/api/answer.h"

#include "vm/jdk/entry.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"

#include <string.h>

void answer_sighting(Answer *answer, Sighting sighting) {
    const uint64_t numbers[] = {
        sighting.address,   sighting.copy_address,         sighting.size_bytes,
        sighting.region,    sighting.region_live_bytes,    sighting.mark,
        sighting.is_logged, sighting.is_in_collection_set, sighting.stays,
        sighting.is_young,  sighting.is_remembered,
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++) answer_number(answer, (int64_t)numbers[i]);
    const Class *class = sighting.address ? classes_by_id[sighting.class_id] : NULL;
    SCOPED_TEXT(type);
    if (class == known.Class) {
        text_printf(&type, "class ");
        class = mirror_class(sighting.current);
    }
    if (class) class_print_name(&type, class);
    answer_text(answer, text_chars(&type));
}

static Ref to_array(JavaThread *thread, const Answer *answer) {
    HandleMark parts = handle_mark(thread);
    Ref numbers = primitive_array_new(thread, TYPE_LONG, (int32_t)answer->numbers.count);
    if (!list_add(thread, numbers)) return NULL_REF;
    memcpy(array_data(numbers), answer->numbers.items, answer->numbers.count * sizeof(int64_t));
    for (size_t i = 0; i < answer->texts.count; i++)
        if (!list_add(thread, string_from_text(thread, answer->texts.items[i]))) return NULL_REF;
    return list_to_array(parts, known.Object);
}

Value answer_finish(JavaThread *thread, Answer *answer) {
    Ref array = to_array(thread, answer);
    while (answer->texts.count) free(VECTOR_POP(&answer->texts));
    VECTOR_FREE(&answer->texts);
    VECTOR_FREE(&answer->numbers);
    return ref_value(array);
}
