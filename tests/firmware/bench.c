/* An ATmega328P in simavr. Arguments: the firmware, and the address of the function to time.
 * Each line of input is "millivolts on A0, millivolts on A1, levels of D4 and D5 as two bits, milliseconds to run". */
#include <stdio.h>
#include <stdlib.h>

#include <avr_adc.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

static void serial(struct avr_irq_t *irq, uint32_t byte, void *unused) { fputc(byte, stderr); }
static unsigned word(avr_t *avr, unsigned at) { return avr->data[at] | avr->data[at + 1] << 8; }

int main(int argc, char **argv)
{
    elf_firmware_t firmware = {0};
    if (argc != 3 || elf_read_firmware(argv[1], &firmware)) return 1;
    avr_t *avr = avr_make_mcu_by_name("atmega328p");
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr->frequency = 16000000;
    avr->vcc = avr->avcc = avr->aref = 5000;
    uint32_t flags = 0;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), serial, NULL);

    unsigned timed = strtoul(argv[2], NULL, 16), a0, a1, levels, ms, stack = 0;
    avr_cycle_count_t began = 0, longest = 0;
    while (scanf("%u %u %u %u", &a0, &a1, &levels, &ms) == 4) {
        avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), a0);
        avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC1), a1);
        avr_ioport_external_t held = {.name = 'D', .mask = 3 << 4, .value = levels << 4};
        avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &held);
        for (int bit = 0; bit < 2; bit++)
            avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), 4 + bit), levels >> bit & 1);
        for (avr_cycle_count_t end = avr->cycle + 16000ULL * ms; avr->cycle < end;) {
            if (avr_run(avr) == cpu_Crashed) return 1;
            if (avr->pc == timed && !stack) stack = word(avr, 0x5d), began = avr->cycle;
            if (stack && word(avr, 0x5d) > stack + 1) {
                if (avr->cycle - began > longest) longest = avr->cycle - began;
                stack = 0;
            }
        }
        /* Pins D0 to D13, timer 1's control, top and compare, the watchdog's control, and the longest step. */
        printf("state %u %u %u %u %u %u %u\n", avr->data[0x2b] | avr->data[0x25] << 8, avr->data[0x80], avr->data[0x81],
               word(avr, 0x86), word(avr, 0x88), avr->data[0x60], (unsigned)longest / 16);
    }
    return 0;
}
