// A library for LD_PRELOAD. It traces a program of one thread on the real x86-64 CPU, for the
// instructions that valgrind cannot run. LISTING names the output of `objdump -d --no-show-raw-insn`.
//
// Each branch of the program, and each instruction that computes an address, gets a breakpoint. When
// one is hit, the handler records the address, steps over the instruction, and records where it led.
// That takes thousands of times as long as the instruction, so a breakpoint is removed after
// MOST_HITS hits in a run.
#define _GNU_SOURCE
#include <cpuid.h>
#include <elf.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "trace.h"

enum { MOST_HITS = 100, INT3 = 0xcc, TRAP_FLAG = 0x100, PAGE = 4096 };

// A memory operand's address is a constant, plus the base, plus the index times the scale.
struct watch {
    uint64_t place;
    uint8_t first_byte;
    bool is_branch;
    int hits;
    // The weight of each general register in the address.
    uint8_t scales[16];
    // For a gather or a scatter: the vector of indices, its length in bytes, and the mask register.
    uint8_t vector, vector_len, mask;
};

static struct watch watches[1 << 20], *stepping;
static size_t watch_count;
// Where the program's address 0 was loaded.
static uint8_t *image;

// In the order of a signal's context.
static const char *const register_names[16] = {"%r8",  "%r9",  "%r10", "%r11", "%r12", "%r13", "%r14", "%r15",
                                               "%rdi", "%rsi", "%rbp", "%rbx", "%rdx", "%rax", "%rcx", "%rsp"};

static void add_register(struct watch *watch, const char *name, int scale) {
    for (int i = 0; i < 16; i++) {
        if (strncmp(name, register_names[i], strlen(register_names[i])) == 0) {
            watch->scales[i] += scale;
            return;
        }
    }
    if (strncmp(name + 2, "mm", 2) != 0) give_up("an address uses an unknown register");
    watch->vector = atoi(name + 4);
    watch->vector_len = 16 << (name[1] - 'x');
}

// Reads an instruction such as `vpgatherqq 0x8(%rax,%zmm1,8),%zmm0{%k1}`, and says whether to watch it.
static bool parse(struct watch *watch, char *text) {
    // The C library has no breakpoints, so its copies are judged by their arguments.
    bool is_copy = strstr(text, "<memcpy@") || strstr(text, "<memmove@");
    text[strcspn(text, "#<")] = 0;
    if (is_copy && strstr(text, "call")) {
        watch->scales[REG_RDI] = 1, watch->scales[REG_RSI] = 3, watch->scales[REG_RDX] = 255;
        return true;
    }
    if (strncmp(text, "lea", 3) == 0 || strstr(text, "nop")) return false;
    bool is_indirect = strchr(text, '*') && !strstr(text, "(%rip)");
    bool is_wanted = watch->is_branch = is_indirect || (text[0] == 'j' && text[1] != 'm');
    for (char *operand = text; (operand = strchr(operand, '(')); operand++) {
        // The stack pointer follows from the branches that were taken.
        if (strncmp(operand, "(%rip)", 6) == 0 || strncmp(operand, "(%rsp)", 6) == 0) continue;
        if (operand[1] != '%' && operand[1] != ',') continue;
        char *index = strpbrk(operand, ",)");
        if (operand[1] == '%') add_register(watch, operand + 1, 1);
        if (*index == ',') add_register(watch, index + 1, atoi(strchr(index + 1, ',') + 1));
        is_wanted = true;
    }
    if (strncmp(text, "rep", 3) == 0) watch->scales[REG_RCX] = 255;
    if (watch->vector_len && strstr(text, "{%k")) watch->mask = atoi(strstr(text, "{%k") + 3);
    return is_wanted;
}

// The parts of the XSAVE area in a signal's context, and where each begins.
enum { XMM = 1, YMM_HIGH = 2, MASKS = 5, ZMM_HIGH = 6, ZMM_16_TO_31 = 7, PARTS_IN_USE_OFFSET = 512 };
static unsigned part_offsets[8] = {[XMM] = 160};

// A part that is not in use holds zeros, and is not saved.
static uint64_t saved_word(const uint8_t *area, int part, int offset) {
    uint64_t word = 0;
    if (area[PARTS_IN_USE_OFFSET] >> part & 1) memcpy(&word, area + part_offsets[part] + offset, 8);
    return word;
}

static uint64_t vector_word(const uint8_t *area, int vector, int offset) {
    if (vector >= 16) return saved_word(area, ZMM_16_TO_31, 64 * (vector - 16) + offset);
    if (offset >= 32) return saved_word(area, ZMM_HIGH, 32 * vector + offset - 32);
    return saved_word(area, offset >= 16 ? YMM_HIGH : XMM, 16 * vector + offset % 16);
}

static void record_address(const struct watch *watch, const mcontext_t *cpu) {
    struct site *site = site_at(watch->place, ADDRESS);
    const uint8_t *area = (const uint8_t *)cpu->fpregs;
    uint64_t address = 0;
    for (int i = 0; i < 16; i++) address += watch->scales[i] * (uint64_t)cpu->gregs[i];
    record(site, address);
    for (int at = 0; at < watch->vector_len; at += 8) record(site, vector_word(area, watch->vector, at));
    if (watch->mask) record(site, (uint16_t)saved_word(area, MASKS, 8 * watch->mask));
}

static int by_place(const void *place, const void *watch) {
    uint64_t wanted = *(const uint64_t *)place, found = ((const struct watch *)watch)->place;
    return (wanted > found) - (wanted < found);
}

static void on_trap(int signal, siginfo_t *info, void *context) {
    mcontext_t *cpu = &((ucontext_t *)context)->uc_mcontext;
    uint64_t place = cpu->gregs[REG_RIP] - (uint64_t)image;
    if (!stepping) {
        place--, cpu->gregs[REG_RIP]--;
        stepping = bsearch(&place, watches, watch_count, sizeof *watches, by_place);
        if (!stepping) give_up("the program has a trap of its own");
        record_address(stepping, cpu);
        image[place] = stepping->first_byte;
        cpu->gregs[REG_EFL] |= TRAP_FLAG;
    } else if (place != stepping->place) { // An instruction with `rep` takes many steps.
        if (stepping->is_branch) record(site_at(stepping->place, BRANCH), place);
        if (++stepping->hits < MOST_HITS) image[stepping->place] = INT3;
        cpu->gregs[REG_EFL] &= ~TRAP_FLAG;
        stepping = NULL;
    }
}

__attribute__((constructor)) static void prepare(void) {
    FILE *listing = getenv("LISTING") ? fopen(getenv("LISTING"), "r") : NULL;
    if (!listing) give_up("LISTING names no file");
    image = (uint8_t *)getauxval(AT_PHDR) - sizeof(Elf64_Ehdr);
    char *line = NULL, *text;
    for (size_t room = 0; getline(&line, &room, listing) > 0;) {
        struct watch watch = {.place = strtoull(line, &text, 16)};
        if (strncmp(text, ":\t", 2) != 0 || !parse(&watch, text + 2)) continue;
        if (watch_count == sizeof watches / sizeof *watches) give_up("too many instructions");
        watch.first_byte = image[watch.place];
        watches[watch_count++] = watch;
    }
    if (watch_count == 0) give_up("the listing is empty");
    uint64_t start = watches[0].place / PAGE * PAGE, end = watches[watch_count - 1].place + 1;
    if (mprotect(image + start, end - start, PROT_READ | PROT_WRITE | PROT_EXEC)) give_up("mprotect");
    for (unsigned part = YMM_HIGH, unused; part <= ZMM_16_TO_31; part++) {
        __cpuid_count(0xd, part, unused, part_offsets[part], unused, unused);
    }
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
}

// Takes the place of the C library's function.
pid_t getpgid(pid_t mark) {
    for (size_t i = 0; i < watch_count; i++) {
        image[watches[i].place] = mark == RUN_STARTS ? INT3 : watches[i].first_byte;
        watches[i].hits = 0;
    }
    mark == RUN_STARTS ? start_run() : end_run();
    return -1;
}
