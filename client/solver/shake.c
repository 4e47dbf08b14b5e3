#include "client/solver/view.h"

/* The finaliser of SplitMix64. Its constants fix the shake of every log, so they never change. */
static uint64_t scramble(uint64_t z) {
    z += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static double offset(uint64_t stream, uint64_t index, double power) {
    double u = (double)(scramble(stream + index) >> 11) * 0x1p-52 - 1;
    return copysign(pow(fabs(u), power), u);
}

static double eased_offset(uint64_t stream, double beats, double power) {
    double whole = floor(beats);
    uint64_t index = (uint64_t)(int64_t)whole;
    return cs_lerp(offset(stream, index, power), offset(stream, index + 1, power),
                   cs_smooth(beats - whole));
}

void cs_shake(cs_view *view, const cs_numbers *numbers, const cs_rig *rig, double time) {
    double power = -log2(numbers->shake_bias), beats = (time - rig->cycle_start) * rig->shake_rate;
    uint64_t stream = scramble((uint64_t)rig->shake_seed);
    view->heading += numbers->shake * eased_offset(stream, beats, power);
    view->tilt += numbers->shake * eased_offset(scramble(stream), beats, power);
}
