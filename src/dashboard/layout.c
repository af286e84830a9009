#include "dashboard/layout.h"

#include "base/json.h"
#include "base/proc.h"

enum {
	TIMEOUT_MS = 10 * 1000,
	CRITICAL_WEIGHT = 20, /* keeps the critical path straight */
};

/* Sizes are in inches of 72 pixels. The limits bound the effort that a tangle is given. */
static const char PREAMBLE[] =
	"digraph {\n"
	"graph [rankdir=LR, nodesep=0.25, ranksep=0.8, nslimit=4, nslimit1=4, "
	"mclimit=0.5];\n"
	"node [shape=box, fixedsize=true, width=3.2, height=1.1, label=\"\"];\n"
	"edge [dir=none, tailport=e, headport=w];\n";

static struct str source_of(struct arena *a, const struct diagram *diagram)
{
	struct buf source = {a};

	buf_puts(&source, PREAMBLE);
	for (size_t i = 0; i < diagram->tasks.len; i++)
		buf_printf(&source, "%zu;\n", i);
	vec_each (arrow, &diagram->arrows)
		buf_printf(&source, "%zu -> %zu [id=%td, weight=%d];\n", arrow->from, arrow->to,
			   arrow - diagram->arrows.items, arrow->critical ? CRITICAL_WEIGHT : 1);
	buf_puts(&source, "}\n");
	return buf_str(&source);
}

bool layout_diagram(struct arena *a, const struct diagram *diagram, struct datum *layout,
		    struct err *e)
{
	const char *dot = proc_find(a, "dot");
	const struct proc_spec spec = {ARGV(dot, "-Tjson0"), .input = source_of(a, diagram),
				       .timeout_ms = TIMEOUT_MS};
	struct proc_result r;

	if (!dot)
		return err_set(e, ERR_FAILED,
			       "Graphviz lays out the graph, and its `dot` is not on PATH; install "
			       "the package graphviz, or run `dacli critical-path`");
	if (!proc_run(a, &spec, &r, e))
		return false;

	json_auto_t *placed = js_parse_object(r.out);
	if (!placed)
		return err_set(e, ERR_FAILED, "dot failed: %s", r.err.ptr);
	js_copy_members(a, placed, layout);
	return true;
}
