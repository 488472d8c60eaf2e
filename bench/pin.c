// Counts the instructions of one turn of a loop that sets a pin, as the console runs it.
#include "bench/bench.h"
#include "bench/prompt/prompt.h"

enum { TURNS = 1000 };

// The pin starts low, and is read back at the end.
int main(void)
{
    prompt_open_with(&console_devices);
    prompt_define("hold(n, level, turns) = {\n"
                  "  for (i = 0; i < turns; i += 1) { pin(n, level) }\n"
                  "  return pin(n)\n"
                  "}");
    prompt_type(":compile off");
    prompt_type("pin(2, 0);");
    bench_report("device.pin", prompt_count("hold(2, 1, 1000)", "1"), TURNS);
    prompt_compile("hold(2, 0, 1000)", "0");
    bench_report("machine.pin", prompt_count("hold(2, 1, 1000)", "1"), TURNS);
    return 0;
}
