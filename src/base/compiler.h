/* The compiler extensions that the rest of the program relies on. */
#pragma once

#define PRINTF(format_index, first_arg) __attribute__((format(printf, format_index, first_arg)))
#define CLEANUP(function) __attribute__((cleanup(function)))
#define UNUSED __attribute__((unused))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A NULL-terminated array of strings that lives until the end of the enclosing block. */
#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})
