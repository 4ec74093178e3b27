// Builds the Turkish locale in a folder of its own, since few machines have it installed.
#include "support/turkish.h"

#include "support/scenes.h"
#include "support/scratch.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

void enter_turkish_locale(void) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "own.txt",
                  "LC_CTYPE\ncopy \"tr_TR\"\nEND LC_CTYPE\n"
                  "LC_NUMERIC\ncopy \"tr_TR\"\nEND LC_NUMERIC\n");
    const char *command =
        scene_text("cd '%s' && localedef -c -i ./own.txt -f ISO-8859-9 ./own 2>log", folder.path);

    // It warns of the categories that are left out, and so never gives 0.
    bool is_entered = system(command) != -1 && setenv("LOCPATH", folder.path, 1) == 0 &&
                      setlocale(LC_CTYPE, "own") && setlocale(LC_NUMERIC, "own");
    scratch_close(&folder);
    if (!is_entered) {
        puts("Skipped: this needs localedef and its sources (apt install locales).");
        skip();
    }
}
