# Writes every file under DATA into OUTPUT, as a TABLE like the one that base/asset.h declares.
# EXTRA is one more file, to be entered as EXTRA_NAME.
set(rows "")
function(embed name file)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  set(rows "${rows}\t{\"${name}\", \"${bytes}\"},\n" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE names RELATIVE ${DATA} ${DATA}/*)
list(SORT names)
foreach(name IN LISTS names)
  embed(${name} ${DATA}/${name})
endforeach()
if(EXTRA)
  embed(${EXTRA_NAME} ${EXTRA})
endif()

file(WRITE ${OUTPUT}
     "#include \"base/asset.h\"\n\nconst struct asset ${TABLE}[] = {\n${rows}\t{0},\n};\n")
