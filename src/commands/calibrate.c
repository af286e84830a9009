#include "commands/command.h"
#include "commands/spread_result.h"
#include "plan/calibration.h"

static void describe_band(const struct band *band, struct datum *row)
{
	put_text(row, "band", band->name);
	put_spread(row, "hours_per_point", &band->hours);
	put_spread(row, "tokens_per_point", &band->tokens);
}

static void put_bands(struct datum *parent, const char *key, const band_list *bands)
{
	struct datum *rows = put_array(parent, key);

	vec_each (band, bands)
		describe_band(band, push_object(rows));
}

static bool run_calibrate(struct ctx *c, UNUSED void *parsed, struct err *e)
{
	struct calibration calibration;

	if (!calibration_load(c->ws, &calibration, e))
		return false;
	put_int(result_object(c), "samples", (long long)calibration.overall.hours.samples);
	describe_band(&calibration.overall, put_object(c->result, "overall"));
	put_bands(c->result, "sizes", &calibration.sizes);
	put_bands(c->result, "agents", &calibration.agents);
	put_bool(c->result, TEXT_ONLY "timed", calibration.sizes.len);
	put_bool(c->result, TEXT_ONLY "launched", calibration.agents.len);
	put_bool(c->result, TEXT_ONLY "counted", calibration.overall.tokens.samples);
	return true;
}

#define HOURS "  {band}\t{#hours_per_point}" SPREAD_VIEW(".2", "h/point") "{/}\n"
#define TOKENS                                                                                     \
	"  {band}\t{#tokens_per_point}" SPREAD_VIEW(                                               \
		".0", "tokens/point") "{/}{^tokens_per_point}n=0{/}\n"

COMMAND(calibrate) = {
	.path = "calibrate",
	.area = AREA_PLANNING,
	.summary = "Show what a point has cost, in hours and in tokens",
	.example = "dacli calibrate",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_calibrate,
	.view = "{^_timed}no samples yet: one is a task that was estimated, claimed and done\n{/}"
		"{#_timed}by size, from claim to completion:\n{#sizes}" HOURS "{/}{#overall}" HOURS
		"{/}{/}"
		"{#_launched}by role/model/runtime, from claim to completion:\n{#agents}" HOURS
		"{/}{/}"
		"{#_counted}by role/model/runtime, in output tokens (PREFERRED: hours include "
		"waiting):\n{#agents}" TOKENS "{/}{/}",
};
