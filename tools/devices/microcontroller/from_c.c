// The same programs in C, for the ALGORITHM that the command line defines. If the command line also
// defines a HASH, the image is a digest by that function.
#include <stdbool.h>

#include "tatu.h"

bool is_genuine(const uint8_t *key, size_t key_len, const uint8_t *image, size_t image_len,
                const uint8_t *signature, size_t signature_len) {
#ifdef HASH
    tatu_status status =
        tatu_verify_digest(&ALGORITHM, key, key_len, HASH, image, image_len, signature, signature_len);
#else
    tatu_status status =
        tatu_verify(&ALGORITHM, key, key_len, image, image_len, signature, signature_len);
#endif
    return status.code == TATU_VALID;
}
