#include "backends/literals.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENOUGH_DIGITS = 9 /* For any float. */, LONGEST = 64 };

/* digits * 10^exponent. It has no point, so that no locale can misread it. */
typedef struct decimal {
    char digits[LONGEST]; /* From the first that is not 0. */
    int count, exponent;
} decimal;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word(char c) {
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Takes the point out of a literal, and returns where that ends. */
static char *split(char *at, decimal *number) {
    *number = (decimal){0};
    for (bool fraction = false; is_digit(*at) || (*at == '.' && !fraction); at++) {
        bool is_kept = *at != '.' && number->count + 1 < LONGEST;
        if (is_kept && (number->count || *at != '0'))
            number->digits[number->count++] = *at;
        fraction |= *at == '.';
        number->exponent += is_kept ? -fraction : !fraction;
    }
    if (*at == 'e')
        number->exponent += (int)strtol(at + 1, &at, 10);
    return at;
}

/* Compilers round a literal to float either at once or by way of a double. */
typedef struct reading {
    float at_once;
    double wide;
} reading;

static reading read_decimal(const decimal *number) {
    char text[2 * LONGEST];
    (void)snprintf(text, sizeof text, "%se%d", number->digits, number->exponent);
    return (reading){strtof(text, NULL), strtod(text, NULL)};
}

static decimal round_to(double value, int count) {
    char text[LONGEST];
    (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
    const char *exponent = strrchr(text, 'e');
    decimal number = {.digits = {text[0]}, .count = count};
    memcpy(number.digits + 1, exponent - (count - 1), (size_t)count - 1); /* Past any point. */
    while (number.count > 1 && number.digits[number.count - 1] == '0')
        number.digits[--number.count] = 0;
    number.exponent = (int)strtol(exponent + 1, NULL, 10) - (number.count - 1);
    return number;
}

static size_t write_decimal(const decimal *number, char *out) {
    const char *digits = number->digits;
    int count = number->count;
    int whole = count + number->exponent;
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
static size_t shorten(const decimal *number, char *out) {
    const reading value = read_decimal(number);
    /* A float holds any six digits, so rounding to six finds every shorter spelling too. */
    for (int count = 6; isfinite(value.at_once) && count <= ENOUGH_DIGITS; count++) {
        const decimal rounded = round_to(value.wide, count);
        const reading again = read_decimal(&rounded);
        if (again.at_once == value.at_once && (float)again.wide == value.at_once)
            return write_decimal(&rounded, out);
    }
    return 0;
}

/* Every target spells a module's literals, so each comes several times in a row. */
static size_t shorten_again(const decimal *number, char *out) {
    enum { SLOTS = 64 };
    static _Thread_local struct {
        decimal number;
        size_t size;
        char text[ENOUGH_DIGITS + 15];
    } known[SLOTS];
    unsigned slot = (unsigned)number->exponent;
    for (int i = 0; i < ENOUGH_DIGITS; i++)
        slot = slot * 11 + (unsigned char)number->digits[i];
    slot %= SLOTS;
    if (memcmp(&known[slot].number, number, sizeof *number) != 0) {
        known[slot].number = *number;
        known[slot].size = shorten(number, out);
        memcpy(known[slot].text, out, known[slot].size);
    }
    memcpy(out, known[slot].text, known[slot].size);
    return known[slot].size;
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
        end = split(start, &number);
        char shorter[LONGEST];
        size_t size =
            number.count > ENOUGH_DIGITS && *end != 'l' ? shorten_again(&number, shorter) : 0;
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
