/* The unit of the workspace benchmarks: list every folder below one, and stat each file once. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

static long count_files(int fd)
{
	DIR *folder = fd < 0 ? NULL : fdopendir(fd);
	long count = 0;

	if (!folder)
		return 0;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		struct stat st;

		if (entry->d_name[0] != '.' && entry->d_type == DT_DIR)
			count += count_files(openat(fd, entry->d_name, O_RDONLY | O_DIRECTORY));
		else if (entry->d_name[0] != '.')
			count += fstatat(fd, entry->d_name, &st, 0) == 0;
	}
	closedir(folder);
	return count;
}

int main(int argc, char **argv)
{
	return argc != 2 || printf("%ld\n", count_files(open(argv[1], O_RDONLY | O_DIRECTORY))) < 0;
}
