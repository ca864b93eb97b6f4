// A home: a folder that looks like a JDK, but whose `java` and tools run on rapidan. It is what `java.home` names, so
// that whatever a program forks stays on this VM.
//
// Invariant: a home has only links. `jdk` leads to the real JDK, each file in bin/ to the launcher, and all else into
// that JDK. The launcher's own folder is the home for the JDK that it was built with: see packaging/meson.build.
#pragma once

// The home for a JDK, which is a real path. One for any other JDK is made on first use, in the user's cache. If that
// fails, this warns and returns the JDK itself.
const char *own_home_for(const char *jdk);
