// What the two tracers share: comparing the runs of an operation on different secrets.
//
// A site is a branch, or an instruction that reads or writes memory. Each site keeps a digest of its
// outcomes in order: the places where the branch led, or the addresses that were used. If every site
// has the same digest in two runs, the two traces are equal. No trace has to be stored, and a failure
// can name every site that leaks.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The program passes these to getpgid before and after each run. See src/system.rs.
enum { RUN_STARTS = 0x7a700001, RUN_ENDS };
// The exit status after a leak. See .ci/constant-time.
enum { LEAKED = 99 };

enum kind { BRANCH, ADDRESS };

struct outcomes {
    uint64_t digest, count;
};

struct site {
    struct outcomes now, first_run;
    uint64_t place, first_outcome;
    enum kind kind;
    // Whether it has ever had two different outcomes.
    bool varies;
};

enum { SITE_BITS = 20 };
static struct site sites[1 << SITE_BITS], *used_sites[1 << (SITE_BITS - 1)];
static size_t used_count;
static const uint64_t ODD_FACTOR = 0x9e3779b97f4a7c15;

static void give_up(const char *reason) {
    dprintf(2, "the tracer failed: %s\n", reason);
    _exit(1);
}

// Finds the site of the instruction at `place`, or makes it.
static struct site *site_at(uint64_t place, enum kind kind) {
    for (uint64_t slot = (2 * place + kind) * ODD_FACTOR >> (64 - SITE_BITS);; slot++) {
        struct site *site = &sites[slot % (1 << SITE_BITS)];
        if (site->place == 0) {
            if (used_count == sizeof used_sites / sizeof *used_sites) give_up("too many sites");
            *site = (struct site){.place = place, .kind = kind};
            used_sites[used_count++] = site;
        }
        if (site->place == place && site->kind == kind) return site;
    }
}

static inline void record(struct site *site, uint64_t outcome) {
    uint64_t mixed = (site->now.digest ^ outcome) * ODD_FACTOR;
    site->now.digest = mixed ^ mixed >> 32;
    site->now.count++;
    if (site->first_outcome == 0) site->first_outcome = outcome;
    site->varies |= outcome != site->first_outcome;
}

static void start_run(void) {
    for (size_t i = 0; i < used_count; i++) used_sites[i]->now = (struct outcomes){0};
}

// One secret branch disturbs every site that it leads to. So the sites that differ get a rank, and
// only those of the highest rank are reported. A branch that ran equally often is surely a cause.
static int rank(const struct site *site) {
    bool ran_as_often = site->now.count == site->first_run.count;
    if (ran_as_often && site->now.digest == site->first_run.digest) return 0;
    if (site->kind == ADDRESS || !site->varies) return 1;
    return ran_as_often ? 3 : 2;
}

// Keeps the first run's outcomes, and ends the program if those of a later run differ.
static void end_run(void) {
    static int runs;
    int highest = 0;
    runs++;
    for (size_t i = 0; i < used_count; i++) {
        struct site *site = used_sites[i];
        if (runs == 1) site->first_run = site->now;
        if (rank(site) > highest) highest = rank(site);
    }
    for (size_t i = 0; i < used_count && highest > 0; i++) {
        struct site *site = used_sites[i];
        const char *kind = site->kind == BRANCH ? "branch" : "address";
        if (rank(site) == highest) dprintf(2, "secret %s 0x%" PRIx64 "\n", kind, site->place);
    }
    if (highest > 0) _exit(LEAKED);
}
