// The numbers of the SBI extensions and functions in use. Assembly may include it.
#ifndef BOOT_SBI_H
#define BOOT_SBI_H

#define SBI_TIME 0x54494d45
#define SBI_TIME_SET_TIMER 0

#define SBI_IPI 0x735049
#define SBI_IPI_SEND 0

#define SBI_RFENCE 0x52464e43
#define SBI_RFENCE_FENCE_I 0
#define SBI_RFENCE_SFENCE_VMA 1

#define SBI_HSM 0x48534d
#define SBI_HSM_START 0
#define SBI_HSM_STOP 1

#define SBI_SRST 0x53525354
#define SBI_SRST_RESET 0
#define SBI_SRST_SHUTDOWN 0
#define SBI_SRST_COLD_REBOOT 1
#define SBI_SRST_FAILURE 1

// As the base of a hart mask.
#define SBI_ALL_HARTS (~0ul)

#endif
