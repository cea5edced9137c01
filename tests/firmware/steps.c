/* Feeds recorded inputs to the generated controller: 32-bit words in, and bytes out. */
#include <stdio.h>

#include "controller.c"

int main(void)
{
    static fan_state state;
    int32_t words[4 + FAN_INPUTS];
    while (fread(words, sizeof words, 1, stdin) == 1) {
        fan_inputs in;
        fan_outputs out;
        int i;
        in.key = (uint8_t)words[1];
        in.command = (int8_t)words[2];
        in.stored_code = (uint8_t)words[3];
        for (i = 0; i < FAN_INPUTS; i++) in.reading[i] = words[4 + i];
        fan_step(&state, &in, (uint32_t)words[0], &out);
        fwrite(&out, sizeof out, 1, stdout);
    }
    return 0;
}
