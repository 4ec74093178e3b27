// A locale that catches careless code: it has a decimal comma, and its "I" is not the capital of
// "i".
#pragma once

// Skips the test, and says so, if the locale cannot be made. setlocale(LC_ALL, "C") leaves it.
void enter_turkish_locale(void);
