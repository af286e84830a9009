#include "plan/spread.h"

static int compare_numbers(const void *x, const void *y)
{
	double first = *(const double *)x;
	double second = *(const double *)y;

	return (first > second) - (first < second);
}

/* Interpolates between the two nearest ranks. */
static double quantile(const number_list *sorted, double share)
{
	double rank = share * (double)(sorted->len - 1);
	size_t below = (size_t)rank;
	double step = below + 1 < sorted->len ? sorted->items[below + 1] - sorted->items[below] : 0;

	return sorted->items[below] + step * (rank - (double)below);
}

struct spread spread_of(number_list *values)
{
	if (!values->len)
		return (struct spread){0};
	vec_sort(values, compare_numbers);
	return (struct spread){values->len, quantile(values, 0.5), quantile(values, 0.1),
			       quantile(values, 0.9), values->len >= CALIBRATED_FROM};
}

struct spread spread_times(struct spread spread, double factor)
{
	spread.median *= factor;
	spread.p10 *= factor;
	spread.p90 *= factor;
	return spread;
}
