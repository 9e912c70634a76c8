// Adding to a JSON file that someone wrote, while every byte of it stays as it was.
#pragma once

#include <tandem/base.h>

// Adds `"key": "text"` to the object that the file has under `member`, or adds that object with it. The file
// must be one that tdi_document_read takes, with an object at the top.
bool tdi_amend(const char *path, const char *member, const char *key, const char *text, td_error *error);
