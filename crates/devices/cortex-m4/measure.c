// Calls `is_genuine` on the files that qemu has loaded, and prints in hex the bytes of stack that it
// used and the ticks that it took. The exit status is 0 only if it accepted.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool is_genuine(const uint8_t *key, size_t key_len, const uint8_t *image, size_t image_len,
                const uint8_t *signature, size_t signature_len);

// The key, the image and the signature lie 64 KiB apart, each after its length.
struct file { uint32_t len; uint8_t bytes[0xfffc]; };
#define FILES ((const struct file *)0x100000)

// SysTick counts down from `reload`.
#define SYSTICK ((volatile struct { uint32_t control, reload, current; } *)0xe000e010)
#define COPROCESSOR_ACCESS (*(volatile uint32_t *)0xe000ed88)

enum { WRITE_STRING = 4, EXIT = 0x18, SUCCEEDED = 0x20026, FAILED = 0x20023, PAINT = 0x5a5a5a5a };

extern uint32_t stack_bottom[], stack_top[];

static void semihost(uint32_t operation, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(uint32_t number) {
    char line[10];
    for (int i = 7; i >= 0; i--, number >>= 4) line[i] = "0123456789abcdef"[number % 16];
    line[8] = '\n', line[9] = 0;
    semihost(WRITE_STRING, (uintptr_t)line);
}

void reset(void) {
    COPROCESSOR_ACCESS = 0xf << 20;
    volatile uint32_t *frame, *word;
    __asm__ volatile("mov %0, sp" : "=r"(frame));
    for (word = stack_bottom; word < frame; word++) *word = PAINT;

    SYSTICK->reload = 0xffffff;
    SYSTICK->control = 5;
    bool accepted = is_genuine(FILES[0].bytes, FILES[0].len, FILES[1].bytes, FILES[1].len,
                               FILES[2].bytes, FILES[2].len);
    uint32_t ticks = 0xffffff - SYSTICK->current;

    for (word = stack_bottom; *word == PAINT; word++) {}
    print(4 * (frame - word));
    print(ticks);
    semihost(EXIT, accepted ? SUCCEEDED : FAILED);
}

__attribute__((section(".vectors"), used)) static const void *const vectors[] = {stack_top, reset};
