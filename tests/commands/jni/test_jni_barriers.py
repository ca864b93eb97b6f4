def test_jni_passes_the_barriers(rapidan, made):  # Hazard 47.
    flags = ["-XX:+VerifyGC", "-XX:+EvacuateEveryRegion", "-cp", made("Stepping.java")]
    assert rapidan(*flags, "Stepping", made("stepping.c")).stdout.splitlines() == [
        "overwritten: MARKED",
        "is the copy: true",
        "remembered: true true",
        "BEFORE_FINAL_MARK: true true, and still: true",
        "AFTER_FINAL_MARK: false false, and still: true",
    ]
