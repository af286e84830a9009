# shellcheck shell=bash
# Sourced by the scripts: installs the Debian or Ubuntu packages that are missing.

# shellcheck disable=SC2034
BUILD_PACKAGES=(build-essential cmake pkg-config git bubblewrap
	libjansson-dev libmd4c-dev libmd-dev libutf8proc-dev libsqlite3-dev
	libmicrohttpd-dev libjs-chart.js)
# shellcheck disable=SC2034
TEST_PACKAGES=(libcmocka-dev bats curl fish gh iproute2 jq libseccomp2 man-db parallel procps python3
	strace tmux zsh)
# Pinned, because each release formats and warns differently.
# shellcheck disable=SC2034
LINT_PACKAGES=(libcmocka-dev clang-format-14 clang-tidy-14 shellcheck flake8 mypy)

need_packages() {
	local package missing=() elevate=()

	if ! command -v dpkg-query >/dev/null; then
		echo "This is not Debian or Ubuntu; make sure that you have: $*" >&2
		return
	fi
	for package in "$@"; do
		[[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0

	echo "Installing ${missing[*]}" >&2
	((EUID == 0)) || elevate=(sudo)
	"${elevate[@]}" apt-get update -qq
	"${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_npm() {
	command -v npm >/dev/null || need_packages nodejs npm
}

# build DIR [CMAKE OPTION]...
build() {
	local dir=$1
	shift
	mkdir -p "$dir"
	{
		flock 9 # the linters and the tests may ask at once
		cmake -S . -B "$dir" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF "$@"
		cmake --build "$dir" --parallel "$(nproc)" --target "${BUILD_TARGET-all}"
	} >/dev/null 9>"$dir/lock"
}

# fetch_pinned NAME: puts the npm packages that tests/NAME/package.json pins in build/NAME.
fetch_pinned() {
	local dir=$PWD/build/$1 pins=tests/$1/package.json

	! cmp -s "$pins" "$dir/fetched.json" || return 0
	need_npm
	mkdir -p "$dir"
	cp "$pins" "$dir"
	npm install --prefix "$dir" --no-audit --no-fund --no-package-lock --loglevel=error >&2
	cp "$pins" "$dir/fetched.json"
}

fetch_vendors() {
	fetch_pinned vendors
}

install_vendors() {
	local dir=$PWD/build/vendors

	! cmp -s tests/vendors/package.json "$dir/installed.json" || return 0
	fetch_vendors
	# Copilot unpacks itself on its first start, which the tests should not each repeat.
	scripts/isolated build env XDG_CACHE_HOME="$dir/cache" \
		"$dir/node_modules/.bin/copilot" --version >&2
	chmod -R a+rX "$dir/cache"
	cp tests/vendors/package.json "$dir/installed.json"
}

# install_current NAME VERSION: puts it in build/NAME. Debian's is years older, and users have either.
install_current() {
	! compgen -G "build/$1/conda-meta/$1-$2-*" >/dev/null || return 0
	if ! command -v micromamba >/dev/null; then
		echo "$1 $2 comes from conda-forge: install micromamba, as described at" \
			https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html >&2
		return 1
	fi
	rm -rf "build/$1"
	micromamba create -y -q -p "$PWD/build/$1" -c conda-forge "$1=$2" >&2
}

# Unpacks Slurm and OpenSSH in build/cluster. Installing them would start their services.
fetch_cluster() {
	local dir=$PWD/build/cluster archive

	[[ ! -d $dir/usr ]] || return 0
	((EUID == 0)) || { echo "The test cluster needs root: it switches users." >&2 && return 1; }
	mkdir -p "$dir/archives/partial"
	apt-get update -qq
	apt-get install -y -qq --no-install-recommends --download-only --reinstall \
		-o Dir::Cache::archives="$dir/archives" -o APT::Sandbox::User=root \
		slurmctld slurmd slurm-client munge openssh-server openssh-client >/dev/null
	for archive in "$dir"/archives/*.deb; do
		dpkg-deb --extract "$archive" "$dir/archives/unpacked"
	done
	rm -r "$dir/archives/unpacked/usr/share"
	mv "$dir/archives/unpacked/usr" "$dir"
	rm -r "$dir/archives"
}
