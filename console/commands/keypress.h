// Tells a live view, such as :top, that a key has ended it.
#ifndef CONSOLE_KEYPRESS_H
#define CONSOLE_KEYPRESS_H

#include <stdbool.h>

// It does not wait for one. `typed_ahead` says that any key came before the view was on the screen.
bool keypress_seen(bool typed_ahead);

#endif
