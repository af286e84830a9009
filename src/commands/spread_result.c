#include "commands/spread_result.h"

void put_spread(struct datum *parent, const char *key, const struct spread *spread)
{
	if (!spread->samples)
		return;

	struct datum *described = put_object(parent, key);
	put_int(described, "samples", (long long)spread->samples);
	put_real(described, "median", spread->median);
	put_bool(described, "calibrated", spread->calibrated);
	if (spread->calibrated) {
		put_real(described, "p10", spread->p10);
		put_real(described, "p90", spread->p90);
	}
}
