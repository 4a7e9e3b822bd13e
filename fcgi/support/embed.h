/* Files compiled into the binary. Write EMBED at the start of a line, where the Makefile looks
 * for it, and keep the file in an assets/ folder. */
#pragma once

/* Declares `name`, the file's bytes followed by a NUL, and `name##_end`, which is that NUL. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name "_end: .byte 0\n"      \
            ".popsection");                                                                        \
    extern const char name[] __attribute__((visibility("hidden"))), /* NOLINT */                   \
        name##_end[] __attribute__((visibility("hidden")))
