#include "backends/literals.h"

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ENOUGH_DIGITS = 9, /* For any float. */
    KEPT_DIGITS = 17,
    LONGEST = 32,
};

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int count, exponent;
} decimal;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word(char c) {
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static char *read_decimal(char *at, decimal *number) {
    *number = (decimal){0};
    for (bool fraction = false; is_digit(*at) || (*at == '.' && !fraction); at++) {
        if (*at == '.') {
            fraction = true;
        } else if (number->count < KEPT_DIGITS) {
            number->digits = number->digits * 10 + (uint64_t)(*at - '0');
            number->count += number->digits != 0;
            number->exponent -= fraction;
        } else {
            number->exponent += !fraction;
        }
    }
    if (*at == 'e')
        number->exponent += (int)strtol(at + 1, &at, 10);
    return at;
}

/* Under 20 roundings leave a double within as many units of the truth. That decides the float
 * unless the double lies about halfway between two. */
static bool estimate(decimal number, float *value) {
    enum { MOST_POWERS = 37, DROPPED_BITS = DBL_MANT_DIG - FLT_MANT_DIG, MARGIN = 64 };
    if (abs(number.exponent) > MOST_POWERS)
        return false;
    double power = 1;
    for (int i = abs(number.exponent); i > 0; i--)
        power *= 10;
    double rough =
        number.exponent < 0 ? (double)number.digits / power : (double)number.digits * power;
    uint64_t bits;
    memcpy(&bits, &rough, sizeof bits);
    int past_halfway = (int)(bits % (1U << DROPPED_BITS)) - (1 << (DROPPED_BITS - 1));
    if (rough > FLT_MAX || abs(past_halfway) < MARGIN)
        return false;
    *value = (float)rough;
    return true;
}

/* Compilers round a literal to float either at once or by way of a double. It is spelled with no
 * point here, so that no locale can misread it. */
static bool reads_as(decimal number, float *value) {
    if (estimate(number, value))
        return true;
    char text[LONGEST];
    (void)snprintf(text, sizeof text, "%llue%d", (unsigned long long)number.digits,
                   number.exponent);
    *value = strtof(text, NULL);
    return *value == (float)strtod(text, NULL);
}

static decimal round_to(decimal number, int count) {
    uint64_t unit = 1;
    for (; number.count > count; number.count--, number.exponent++)
        unit *= 10;
    for (number.digits = (number.digits + unit / 2) / unit; number.digits % 10 == 0;) {
        number.digits /= 10;
        number.exponent++;
    }
    return number;
}

static size_t write_decimal(decimal number, char *out) {
    char room[LONGEST] = {0};
    char *digits = room + LONGEST - 1;
    int count = 0;
    for (; number.digits; number.digits /= 10, count++)
        *--digits = (char)('0' + number.digits % 10);
    int whole = count + number.exponent;
    if (whole < -3 || whole > ENOUGH_DIGITS)
        return (size_t)snprintf(out, LONGEST, "%c.%.9se%d", digits[0], count > 1 ? digits + 1 : "0",
                                whole - 1);
    size_t size = 0;
    for (int i = whole > 0 ? 0 : whole - 1; i < count || i <= whole; i++) {
        if (i == whole)
            out[size++] = '.';
        out[size++] = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    return size;
}

/* The length of the shorter spelling, or 0 if there is none. */
static size_t shorten(decimal number, char *out) {
    float value = 0;
    float rounded = 0;
    reads_as(number, &value);
    /* A float holds any six digits, so rounding to six finds every shorter spelling too. */
    for (int count = 6; count <= ENOUGH_DIGITS; count++)
        if (reads_as(round_to(number, count), &rounded) && rounded == value)
            return write_decimal(round_to(number, count), out);
    return 0;
}

void ug_shorten_literals(char *code) {
    bool has_doubles = strstr(code, " double") != NULL; /* Then a long literal may mean it. */
    if (has_doubles)
        return;
    char *out = code;
    char *unmoved = code;
    for (char *point = strchr(code, '.'), *end; point; point = strchr(end, '.')) {
        char *start = point;
        while (start > unmoved && is_digit(start[-1]))
            start--;
        end = point + 1;
        if (start == point || (start > unmoved && is_word(start[-1])))
            continue;
        decimal number;
        end = read_decimal(start, &number);
        char shorter[LONGEST];
        size_t size = number.count > ENOUGH_DIGITS && *end != 'l' ? shorten(number, shorter) : 0;
        if (!size || size >= (size_t)(end - start))
            continue;
        memmove(out, unmoved, (size_t)(start - unmoved));
        out += start - unmoved;
        memcpy(out, shorter, size);
        out += size;
        unmoved = end;
    }
    memmove(out, unmoved, strlen(unmoved) + 1);
}
