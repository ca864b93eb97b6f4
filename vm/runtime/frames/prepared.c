#include "vm/runtime/frames/prepared.h"

#include "classloading/cld.h"

Cell *method_prepare(Method *method) {
    Cell *cells = method_cells(method);
    if (cells) return cells;
    cells = cld_allocate(method_source(method)->cld, method->code_length * sizeof(Cell));
    Cell *winner = pointer_cas_acq_rel(&method->prepared, NULL, cells);
    return winner ? winner : cells;
}
