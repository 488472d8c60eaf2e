// The constants that tools/fxp_tables.py writes into tables.c, and their types.
#ifndef FXP_TABLES_H
#define FXP_TABLES_H

#include "wide.h"

// 0.mantissa * 2^exponent, where the mantissa's top bit is set unless it is 0. See estimate.h.
struct estimate {
    wide mantissa;
    int exponent;
    bool negative;
};

// 0.limbs * 2^(32 * exponent), where the top limb is not 0 unless all are. See precise.h.
enum { PRECISE_LIMBS = 9 };
struct precise {
    uint32_t limbs[PRECISE_LIMBS];
    int16_t exponent;
    bool negative;
};

// A power series, highest power first. The terms that weigh little are summed in single words.
struct series {
    const uint64_t *small, *small_end; // times 2^(63 + small_shift); two or more
    const wide *large, *large_end;     // times 2^127; one or more
    int small_shift;
};

// Constants that the code wants as immediates. tables.c checks them as it is compiled.
#define PI_DIGITS UINT64_C(3141592653589793238)
#define E_DIGITS UINT64_C(2718281828459045235)
#define TEN_TO_37_HIGH UINT64_C(0x0785ee10d5da46d9)           // 10^37 / 2^64
#define RECIPROCAL_OF_TEN_TO_19 UINT64_C(0xd83c94fb6d2ac34a)  // as fxp_reciprocal gives it
#define TWO_TO_64_OVER_TEN_TO_18 UINT64_C(0x725dd1d243aba0e7) // the 64 bits after "18."

enum { STEP_LEVELS = 3, NEAR_POWER = 22 };

extern const uint64_t fxp_inverse_powers_of_ten[FXP_DIGITS + 1];
extern const uint8_t fxp_inverse_root_seeds[24];
extern const struct estimate fxp_near_powers_of_ten[2 * NEAR_POWER + 1];
extern const struct estimate fxp_far_powers_of_ten[2][6];
extern const struct estimate fxp_third, fxp_ln_10, fxp_log10_e, fxp_log2_10;
extern const struct estimate fxp_half_pi, fxp_two_over_pi, fxp_degree;
extern const struct precise fxp_precise_one, fxp_precise_half_pi;
extern const wide fxp_steps[STEP_LEVELS][16];
extern const wide fxp_digits_to_fraction[2];
extern const wide fxp_atan_sixteenths[17];
extern const uint16_t fxp_turns_per_radian[272];
extern const struct series fxp_exp_series, fxp_log_series, fxp_sin_series, fxp_cos_series;
extern const struct series fxp_atan_series;

#define ESTIMATE_ONE (&fxp_near_powers_of_ten[NEAR_POWER])

#endif
