# Writes FOLDER/identity.c, with a digest of the files that FOLDER/identity.txt lists.
file(READ ${FOLDER}/identity.txt paths)
set(sums "")
foreach(path IN LISTS paths)
  file(SHA256 ${path} sum)
  string(APPEND sums "${path} ${sum}\n")
endforeach()
string(SHA256 digest "${sums}")
file(WRITE ${FOLDER}/identity.c "const char ug_source_digest[] = \"${digest}\";\n")
