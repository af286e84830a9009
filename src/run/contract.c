#include "run/contract.h"

#include <sys/stat.h>

#include "base/digest.h"
#include "base/fs.h"

static const char *adapter_digest(const struct adapter *adapter)
{
	struct digest digest;

	digest_start(&digest);
	digest_add(&digest, adapter->doc.text);
	digest_add(&digest, adapter->harness.text);
	return digest_finish(adapter->doc.arena, &digest);
}

/* By its metadata, since hashing a CLI of 300 MB would take longer than starting it. */
static const char *binary_digest(const struct launch *launch)
{
	struct arena *a = launch->adapter.doc.arena;
	const char *real = str_or(fs_realpath(a, launch->program), launch->program);
	struct stat st = {0};

	stat(real, &st);
	return digest_of(a, str_of(str_format(a, "%s %ju %jd %jd.%ld", real, (uintmax_t)st.st_ino,
					      (intmax_t)st.st_size, (intmax_t)st.st_mtim.tv_sec,
					      st.st_mtim.tv_nsec)));
}

const char *contract_installation(const struct launch *launch)
{
	return str_format(launch->adapter.doc.arena, "%s %s", adapter_digest(&launch->adapter),
			  binary_digest(launch));
}

static void put_terms(const struct launch *launch, struct datum *terms)
{
	const struct adapter *adapter = &launch->adapter;
	const struct launch_options *options = &launch->options;

	put_text(terms, "schema", "runtime-launch-contract/v1");
	put_text(terms, "runtime", adapter->name);
	put_text(terms, "harness", adapter_family(adapter));
	put_text(terms, "adapter_digest", adapter_digest(adapter));
	put_text(terms, "binary", launch->program);
	put_text(terms, "binary_digest", binary_digest(launch));
	put_list(terms, "arguments",
		 adapter_arguments(adapter, launch->grant, launch->model, false).items);
	put_text(terms, "grant", grant_names[launch->grant]);
	put_text(terms, "model", launch->model);
	put_bool(terms, "cooperative", options->cooperative);
	put_bool(terms, "allow_user_config", options->allow_user_config);
	put_text(terms, "result_channel", options->structured_review ? "stdout" : "broker");
}

const char *contract_fingerprint(const struct launch *launch)
{
	struct arena *a = launch->adapter.doc.arena;
	struct datum *terms = datum_object(a);

	put_terms(launch, terms);
	return digest_of(a, str_of(datum_json(a, terms)));
}

void contract_describe(const struct launch *launch, struct datum *described)
{
	put_terms(launch, described);
	put_text(described, "fingerprint", contract_fingerprint(launch));
}

bool contract_require(const struct launch *launch, struct err *e)
{
	const char *promised = launch->options.fingerprint;

	return !promised || str_equal(promised, contract_fingerprint(launch)) ||
	       err_set(e, ERR_REFUSED,
		       "this is not the launch that the fingerprint stands for: runtime %s, its "
		       "binary, the model, the grant or an option differs; run `dacli preflight` "
		       "again with the same options",
		       launch->adapter.name);
}
