/* Numbers for text formats, several times faster than by printf. */
#ifndef TOONBAKE_FORMATS_DECIMAL_H
#define TOONBAKE_FORMATS_DECIMAL_H

#include <stdint.h>

/* Prints `digits` with a point before the last `decimals` of them, less any zeros that
 * would end the fraction. Returns the end, and writes no NUL. */
static inline char *tb_print_decimal(char *out, uint32_t digits, int decimals) {
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    int length = 1;
    for (uint32_t rest = digits; rest >= 10; rest /= 10) {
        length++;
    }
    char *end = out + (length > decimals ? length : decimals + 1) + (decimals > 0);
    for (char *at = end; at > out; decimals--) {
        *--at = (char)('0' + digits % 10);
        digits /= 10;
        if (decimals == 1) {
            *--at = '.';
        }
    }
    return end;
}

#endif
