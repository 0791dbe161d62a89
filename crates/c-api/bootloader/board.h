// What the bootloader and the application need of qemu's mps2-an386, a Cortex-M4.
#include <stdbool.h>
#include <stdint.h>

// Every program starts with these two words.
struct vectors {
    const void *stack;
    void (*reset)(void);
};

extern uint32_t stack_top[];
void reset(void);
__attribute__((section(".vectors"), used)) static const struct vectors vectors = {stack_top, reset};

// Asks the debugger, which here is the emulator.
static inline void semihost(uint32_t operation, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static inline void print(const char *text) {
    semihost(4, (uintptr_t)text);
}

static inline void power_off(bool is_success) {
    for (;;) semihost(0x18, is_success ? 0x20026 : 0x20023);
}

// Code for the hard-float target may use the FPU's registers, even for copying.
static inline void enable_fpu(void) {
    *(volatile uint32_t *)0xe000ed88 = 0xf << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
}

// An update leaves each of its files in 64 KiB of flash, after its length.
struct slot {
    uint32_t len;
    uint8_t bytes[0xfffc];
};
#define SLOTS ((const struct slot *)0x100000)
