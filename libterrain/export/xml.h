#pragma once

// `text` made safe for XML's content and attributes, from malloc().
char *xml_escape(const char *text);
