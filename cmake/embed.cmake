# Writes every file under DATA into OUTPUT as the table that base/asset.h declares.
file(GLOB_RECURSE names RELATIVE ${DATA} ${DATA}/*)
list(SORT names)

set(rows "")
foreach(name IN LISTS names)
  file(READ ${DATA}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "\t{\"${name}\", \"${bytes}\"},\n")
endforeach()

file(WRITE ${OUTPUT}
     "#include \"base/asset.h\"\n\nconst struct asset asset_table[] = {\n${rows}\t{0},\n};\n")
