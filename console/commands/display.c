// The commands that set how results are shown.
#include "console/parts.h"
#include "console/run/result.h"
#include "console/words.h"

#include <string.h>

enum { MOST_PLACES = 30 };

static bool command_digits(char *arguments)
{
    unsigned number;
    if (!words_number(arguments, 1, DISPLAY_KEPT_DIGITS, &number))
        return false;
    display.digits = (int8_t)number;
    return true;
}

static bool command_fix(char *arguments)
{
    unsigned number;
    if (strcmp(arguments, "off") == 0)
        display.places = DISPLAY_NOT_FIXED;
    else if (words_number(arguments, 0, MOST_PLACES, &number))
        display.places = (int8_t)number;
    else
        return false;
    return true;
}

static bool command_base(char *arguments)
{
    unsigned number;
    if (!words_number(arguments, 2, 16, &number) ||
        (number != 2 && number != 8 && number != 10 && number != 16))
        return false;
    display.base = (int8_t)number;
    return true;
}

static bool command_eng(char *arguments)
{
    if (strcmp(arguments, "on") != 0 && strcmp(arguments, "off") != 0)
        return false;
    display.has_prefixes = strcmp(arguments, "on") == 0;
    return true;
}

static void save_setting(listing_writer *write, void *context, const char *command, int8_t number)
{
    const char digits[] = {(char)('0' + number / 10), (char)('0' + number % 10), '\n'};
    write(context, command, strlen(command));
    write(context, digits + (number < 10), sizeof digits - (number < 10));
}

static void save_settings(listing_writer *write, void *context)
{
    save_setting(write, context, ":digits ", display.digits);
    save_setting(write, context, ":base ", display.base);
    if (display.places != DISPLAY_NOT_FIXED)
        save_setting(write, context, ":fix ", display.places);
    if (display.has_prefixes)
        write(context, ":eng on\n", strlen(":eng on\n"));
}

static const struct console_command commands[] = {
    {"digits", command_digits, "1..19", "Sets how many digits of a rounded result are shown.",
     "19"},
    {"fix", command_fix, "0..30|off", "Shows results with so many places after the point.", "2"},
    {"base", command_base, "2|8|10|16", "Shows whole numbers in that base.", "16"},
    {"eng", command_eng, "on|off", "Shows results with SI prefixes, as 4.7k.", "off"},
    {0},
};

static const struct console_hooks hooks = {.save[CONSOLE_AFTER_NAMES] = save_settings};

const struct console_part console_display = {commands, .hooks = &hooks};
