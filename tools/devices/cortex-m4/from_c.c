// The same programs in C, for the ALGORITHM that the command line defines.
#include <stdbool.h>

#include "tatu.h"

bool is_genuine(const uint8_t *key, size_t key_len, const uint8_t *image, size_t image_len,
                const uint8_t *signature, size_t signature_len) {
    tatu_status status =
        tatu_verify(&ALGORITHM, key, key_len, image, image_len, signature, signature_len);
    return status.code == TATU_VALID;
}
