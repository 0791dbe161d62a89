// What measure.c needs of qemu's RISC-V board `virt`. The Cortex-M4 has the example bootloader's board.h.
#include <stdbool.h>
#include <stdint.h>

// The board starts at the first byte of its memory, with no stack.
__asm__(".pushsection .entry, \"ax\"; .global start; start: la sp, stack_top; j reset; .popsection");

static inline void print(const char *text) {
    volatile char *serial_port = (volatile char *)0x10000000;
    while (*text) *serial_port = *text++;
}

// The board's test device ends the emulation, with the exit status in the upper half of the word.
static inline void power_off(bool is_success) {
    for (;;) *(volatile uint32_t *)0x100000 = is_success ? 0x5555 : 0x13333;
}

// Each file lies in 64 KiB of memory, after its length.
struct slot {
    uint32_t len;
    uint8_t bytes[0xfffc];
};
#define SLOTS ((const struct slot *)0x80100000)
