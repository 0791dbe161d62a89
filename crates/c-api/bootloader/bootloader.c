// Starts the application only if its signature is valid. `.ci/c-api` builds and runs it.
#include "board.h"
#include "tatu.h"

#ifndef ALGORITHM
#define ALGORITHM TATU_XMSS_SHA2_10_256
#endif

// The key is part of the bootloader, where an update cannot change it:
//     tatu pubkey --key release.pub --format raw | xxd -i >key.inc
static const uint8_t key[] = {
#include "key.inc"
};

enum { PAGE = 256 };

static bool is_genuine(const struct slot *image, const struct slot *signature) {
    // The lengths came with the update, so they are not trusted either.
    if (image->len > sizeof image->bytes || signature->len > sizeof signature->bytes) return false;

    tatu_verifier verifier;
    tatu_verify_start(&verifier, &ALGORITHM, key, sizeof key, signature->bytes, signature->len);
    for (uint32_t at = 0; at < image->len; at += PAGE) {
        uint32_t left = image->len - at;
        tatu_verify_update(&verifier, image->bytes + at, left < PAGE ? left : PAGE);
    }
    return tatu_verify_finish(&verifier).code == TATU_VALID;
}

void reset(void) {
    enable_fpu();
    const struct slot *image = &SLOTS[0];
    if (is_genuine(image, &SLOTS[1])) {
        print("bootloader: the image is genuine\n");
        const struct vectors *application = (const struct vectors *)image->bytes;
        __asm__ volatile("msr msp, %0; bx %1" : : "r"(application->stack), "r"(application->reset));
    }
    print("bootloader: the image is refused\n");
    power_off(false);
}
