// A plugin for qemu-user. It traces every branch and every data address of a program of one thread.
#include "trace.h"

// Debian ships no header for qemu's plugin interface.
typedef uint64_t plugin_id;
struct block;
struct instruction;
enum { NO_REGISTERS = 0, READS_AND_WRITES = 3 };
size_t qemu_plugin_tb_n_insns(const struct block *);
struct instruction *qemu_plugin_tb_get_insn(const struct block *, size_t);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *);
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id, void (*)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *,
                                      void (*)(unsigned, uint32_t, uint64_t, void *), int, int, void *);
void qemu_plugin_register_vcpu_syscall_cb(plugin_id, void (*)(plugin_id, unsigned, int64_t, uint64_t));

int qemu_plugin_version = 1;

// A block is straight code, so its last instruction decides which block comes next.
struct extent {
    uint64_t start;
    struct site *end;
};

static bool is_tracing;
static struct site *last_branch;

static void on_block(unsigned cpu, void *block) {
    const struct extent *extent = block;
    if (is_tracing) record(last_branch, extent->start);
    last_branch = extent->end;
}

static void on_access(unsigned cpu, uint32_t details, uint64_t address, void *site) {
    if (is_tracing) record(site, address);
}

static void on_translation(plugin_id id, struct block *block) {
    struct extent *extent = malloc(sizeof *extent);
    uint64_t place = 0;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        struct instruction *instruction = qemu_plugin_tb_get_insn(block, i);
        place = qemu_plugin_insn_vaddr(instruction);
        if (i == 0) extent->start = place;
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES,
                                         site_at(place, ADDRESS));
    }
    extent->end = site_at(place, BRANCH);
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, extent);
}

static void on_system_call(plugin_id id, unsigned cpu, int64_t number, uint64_t first_argument) {
    if (first_argument == RUN_STARTS) {
        start_run();
        is_tracing = true;
    } else if (first_argument == RUN_ENDS) {
        is_tracing = false;
        end_run();
    }
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
    return 0;
}
