#include "write/plot/svg.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/utf8.h"

static const double LETTER_WIDTH = 7;
static const double SPILL = 3;
static const double FAR = 1e6; /* pixels; renderers misdraw what lies much further out */

/* Okabe and Ito's palette, less its black, and with its yellow darkened to show on white. */
static const char *const COLOURS[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                      "#56b4e9", "#d55e00", "#a89c1c"};
static const char *const DASHES[] = {"none", "7 3", "2 2"};

/* Regular polygons, by their corners and the angle of the first in turns. */
static const struct {
    int corners;
    double turn, size;
} MARKERS[] = {{0, 0, 1}, {4, 0.125, 1.25}, {3, 0.75, 1.45}, {4, 0, 1.3}, {3, 0.25, 1.45}};

static const char STYLE[] =
    "text{font-family:Helvetica,Arial,sans-serif;font-size:12px;fill:#222}"
    ".title,.letter{font-size:14px;font-weight:bold}"
    ".note{font-size:11px;fill:#555}"
    ".middle,.upright{text-anchor:middle}.end{text-anchor:end}"
    ".bar{fill:#d0d0d0}.imputed{fill:#f6f6f6;stroke:#b8b8b8;stroke-width:.6}"
    ".grid{stroke:#ececec}.axis{stroke:#555}"
    ".halo{stroke:#fff;stroke-width:4.5;opacity:.85}"
    ".leader{stroke:#bbb;stroke-dasharray:1 2}.chosen{font-size:11px;font-weight:bold}"
    ".divider{stroke:#999}polyline{fill:none;stroke-linejoin:round}";

void svg_document(FILE *out, double width, double height, const char *body) {
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\">\n<style>%s</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
            width, height, width, height, STYLE, body);
}

/* East Asian scripts, from the CJK radicals on, are about twice as wide as others. */
static double letter_width(uint32_t letter) {
    return letter >= 0x2E80 && letter != UTF8_INVALID ? 2 * LETTER_WIDTH : LETTER_WIDTH;
}

double svg_text_width(const char *text) {
    double width = 0;
    for (Span rest = span_of(text); rest.length > 0;)
        width += letter_width(utf8_take(&rest));
    return width;
}

static bool is_printable(uint32_t letter) {
    return letter >= ' ' && !(letter >= 0x7F && letter < 0xA0) && letter != 0xFFFE &&
           letter != 0xFFFF && letter != UTF8_INVALID;
}

static void write_letter(FILE *out, uint32_t letter, Span bytes) {
    if (!is_printable(letter))
        fputs(UTF8_REPLACEMENT, out);
    else if (letter == '<' || letter == '>' || letter == '&')
        fprintf(out, "&#%u;", letter);
    else
        fwrite(bytes.text, 1, bytes.length, out);
}

/* Long text loses its middle, since names and paths often differ only at the end. */
static void write_fitted(FILE *out, const char *text, double room) {
    double width = svg_text_width(text), kept = width > room ? room / 2 - LETTER_WIDTH : width;
    double before = 0;
    for (Span rest = span_of(text); rest.length > 0;) {
        const char *start = rest.text;
        uint32_t letter = utf8_take(&rest);
        double after = before + letter_width(letter);
        if (before < kept || after > width - kept)
            write_letter(out, letter, span_between(start, rest.text));
        if (before < kept && after >= kept && width > room)
            fputs("…", out);
        before = after;
    }
}

void svg_text(FILE *out, Point at, const char *style, double room, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\"", at.x, at.y, style);
    if (strstr(style, "upright"))
        fprintf(out, " transform=\"rotate(-90 %.1f %.1f)\"", at.x, at.y);
    fputc('>', out);
    write_fitted(out, text, room);
    fputs("</text>\n", out);
    free(text);
}

void svg_bar(FILE *out, Box box, const char *style) {
    fprintf(out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>\n",
            style, box.left, box.top, box.width, box.height);
}

void svg_rule(FILE *out, Point from, Point to, const char *style) {
    fprintf(out, "<line class=\"%s\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n", style,
            from.x, from.y, to.x, to.y);
}

static const char *colour(size_t series) {
    return series < SVG_DATA    ? COLOURS[series % LENGTH(COLOURS)]
           : series == SVG_DATA ? "#999"
                                : "#111";
}

static void write_point(FILE *out, Point point) {
    fprintf(out, "%.1f,%.1f ", fmin(fmax(point.x, -FAR), FAR), fmin(fmax(point.y, -FAR), FAR));
}

static void write_points(FILE *out, const Point *points, size_t count) {
    fputs(" points=\"", out);
    for (size_t i = 0; i < count; i++)
        write_point(out, points[i]);
    fputs("\"/>\n", out);
}

/* The mixture is thin and broken, so that a component shows from under it. */
void svg_line(FILE *out, size_t series, const Point *points, size_t count) {
    size_t round = series < SVG_DATA ? series / LENGTH(COLOURS) : 0;
    fprintf(out, "<polyline stroke=\"%s\" stroke-width=\"%g\" stroke-dasharray=\"%s\"",
            colour(series), series > SVG_DATA ? 1.3 : 2,
            series == SVG_MIXTURE ? "5 3" : DASHES[round % LENGTH(DASHES)]);
    write_points(out, points, count);
}

void svg_line_over_dots(FILE *out, size_t series, const Point *points, size_t count) {
    fputs("<polyline class=\"halo\"", out);
    write_points(out, points, count);
    svg_line(out, series, points, count);
}

void svg_thread(FILE *out, size_t series, const Point *points, size_t count) {
    fprintf(out, "<polyline stroke=\"%s\" stroke-width=\"0.8\" opacity=\"0.5\"", colour(series));
    write_points(out, points, count);
}

void svg_marker(FILE *out, size_t series, Point at, double radius, double opacity) {
    size_t shape = series < SVG_DATA ? series % LENGTH(MARKERS) : 0;
    int corners = MARKERS[shape].corners;
    radius *= MARKERS[shape].size;
    if (corners == 0)
        fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f", at.x, at.y, radius);
    else
        fputs("<polygon points=\"", out);
    for (int corner = 0; corner < corners; corner++) {
        double angle = 2 * M_PI * (MARKERS[shape].turn + (double)corner / corners);
        write_point(out, (Point){at.x + radius * cos(angle), at.y + radius * sin(angle)});
    }
    if (opacity == SVG_HOLLOW)
        fprintf(out, "\" fill=\"none\" stroke=\"%s\"/>\n", colour(series));
    else
        fprintf(out, "\" fill=\"%s\" opacity=\"%g\"/>\n", colour(series), opacity);
}

void svg_ring(FILE *out, Point at, double radius) {
    fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"none\" stroke=\"#111\"/>\n",
            at.x, at.y, radius);
}

void svg_clip(FILE *out, Box box) {
    box = (Box){box.left - SPILL, box.top - SPILL, box.width + 2 * SPILL, box.height + 2 * SPILL};
    fprintf(out,
            "<svg x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
            "viewBox=\"%.1f %.1f %.1f %.1f\">\n",
            box.left, box.top, box.width, box.height, box.left, box.top, box.width, box.height);
}

void svg_unclip(FILE *out) {
    fputs("</svg>\n", out);
}
