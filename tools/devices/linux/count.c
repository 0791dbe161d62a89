// A plugin for qemu-user. It prints how many instructions a program of one thread runs between two
// calls of getppid, whose number on the guest is the plugin's one argument: getppid=NUMBER.
#include <inttypes.h>
#include <stdio.h>

// Debian ships no header for qemu's plugin interface.
typedef uint64_t plugin_id;
struct block;
size_t qemu_plugin_tb_n_insns(const struct block *);
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id, void (*)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_syscall_ret_cb(plugin_id,
                                              void (*)(plugin_id, unsigned, int64_t, int64_t));

int qemu_plugin_version = 1;

static int64_t getppid_number;
static uint64_t instructions;

static void on_execution(unsigned cpu, void *length) {
    instructions += (uintptr_t)length;
}

static void on_translation(plugin_id id, struct block *block) {
    void *length = (void *)qemu_plugin_tb_n_insns(block);
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_execution, 0, length);
}

static void on_system_call(plugin_id id, unsigned cpu, int64_t number, int64_t result) {
    static int marks;
    if (number != getppid_number) return;
    if (++marks % 2 == 0) dprintf(1, "%" PRIu64 "\n", instructions);
    instructions = 0;
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    if (argc != 1 || sscanf(argv[0], "getppid=%" SCNd64, &getppid_number) != 1) return -1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_syscall_ret_cb(id, on_system_call);
    return 0;
}
