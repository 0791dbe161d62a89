// Calls `is_genuine` on the key, image and signature in the slots, and prints in hex the bytes of stack that it
// used and the ticks that it took. The exit status is 0 only if it accepted.
#include <stddef.h>

#include "board.h"

bool is_genuine(const uint8_t *key, size_t key_len, const uint8_t *image, size_t image_len,
                const uint8_t *signature, size_t signature_len);

#ifdef __riscv
#define READ_STACK_POINTER "mv %0, sp"

// A tick is one instruction.
static inline void start_ticks(void) {
    __asm__ volatile(".option arch, +zicsr; csrw minstret, zero" ::: "memory");
}

static inline uint32_t read_ticks(void) {
    uint32_t count;
    __asm__ volatile(".option arch, +zicsr; csrr %0, minstret" : "=r"(count) : : "memory");
    return count;
}
#else
#define READ_STACK_POINTER "mov %0, sp"

// SysTick counts down from `reload`.
#define SYSTICK ((volatile struct { uint32_t control, reload, current; } *)0xe000e010)

static inline void start_ticks(void) {
    SYSTICK->reload = 0xffffff;
    SYSTICK->control = 5;
}

static inline uint32_t read_ticks(void) {
    return 0xffffff - SYSTICK->current;
}
#endif

enum { PAINT = 0x5a5a5a5a };

extern uint32_t stack_bottom[];

static void print_hex(uint32_t number) {
    char line[10];
    for (int i = 7; i >= 0; i--, number >>= 4) line[i] = "0123456789abcdef"[number % 16];
    line[8] = '\n', line[9] = 0;
    print(line);
}

void reset(void) {
#ifdef __arm__
    enable_fpu();
#endif
    volatile uint32_t *frame, *word;
    __asm__ volatile(READ_STACK_POINTER : "=r"(frame));
    for (word = stack_bottom; word < frame; word++) *word = PAINT;

    start_ticks();
    bool accepted = is_genuine(SLOTS[0].bytes, SLOTS[0].len, SLOTS[1].bytes, SLOTS[1].len,
                               SLOTS[2].bytes, SLOTS[2].len);
    uint32_t ticks = read_ticks();

    for (word = stack_bottom; *word == PAINT; word++) {}
    print_hex(4 * (frame - word));
    print_hex(ticks);
    power_off(accepted);
}
