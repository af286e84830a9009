#include "doctor/checks.h"
#include "plan/graph.h"

void problem_add(struct arena *a, problem_list *problems, const char *name, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vec_push(a, problems, {name, str_vformat(a, format, args)});
	va_end(args);
}

const char *exam_task_name(const struct exam *exam, const struct task_summary *t)
{
	return task_full_name(exam->ws->arena, &t->file);
}

bool checkup(const struct workspace *ws, problem_list *problems, struct err *e)
{
	struct exam exam = {ws, problems};

	return task_census(ws, &exam.tasks, e) && leases_live(ws, &exam.live, e) &&
	       check_files(&exam, e) && check_process(&exam, e) && check_roles(&exam, e) &&
	       check_panels(&exam, e);
}
