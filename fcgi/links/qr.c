/* Draws libqrencode's modules as SVG and as PNG. */
#include "links/qr.h"

#include <png.h>
#include <qrencode.h>
#include <string.h>

enum {
    MODULE_MIN_PIXELS = 2,    /* scanners miss modules of a single pixel */
    PIXELS_PER_METRE = 11811, /* 300 an inch */
};

static const char correction_letters[] = "LMQH";
static const QRecLevel correction_levels[] = {QR_ECLEVEL_L, QR_ECLEVEL_M, QR_ECLEVEL_Q,
                                              QR_ECLEVEL_H};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QRcode, QRcode_free)

static bool parse_number(const char *text, const char *field, int min, int max, int *number,
                         Problem *problem)
{
    gint64 parsed = *number;
    if (text && *text && !g_ascii_string_to_signed(text, 10, min, max, &parsed, NULL))
        return problem_invalid(problem, field, "must be a whole number from %d to %d", min, max);
    *number = (int)parsed;
    return true;
}

bool qr_style_parse(const char *size, const char *margin, const char *correction, QrStyle *style,
                    Problem *problem)
{
    *style = QR_STYLE_DEFAULT;
    if (correction && *correction) {
        const char *letter = strchr(correction_letters, g_ascii_toupper(correction[0]));
        if (!letter || correction[1])
            return problem_invalid(problem, "correction", "must be L, M, Q or H");
        style->correction = (QrCorrection)(letter - correction_letters);
    }
    return parse_number(size, "size", QR_SIZE_MIN, QR_SIZE_MAX, &style->size, problem) &&
           parse_number(margin, "margin", 0, QR_MARGIN_MAX, &style->margin, problem);
}

static QRcode *encode(const char *text, const QrStyle *style, Problem *problem)
{
    QRcode *code = QRcode_encodeString(text, 0, correction_levels[style->correction], QR_MODE_8, 1);
    if (!code)
        problem_invalid(problem, "correction", "the address does not fit a QR code at level %c",
                        correction_letters[style->correction]);
    return code;
}

static bool is_dark(const QRcode *code, int x, int y)
{
    return x < code->width && (code->data[y * code->width + x] & 1);
}

/* One path, since renderers leave hairlines between separate shapes. */
bool qr_write_svg(GString *out, const char *text, const QrStyle *style, Problem *problem)
{
    g_autoptr(QRcode) code = encode(text, style, problem);
    if (!code)
        return false;
    const int side = code->width + 2 * style->margin;
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\""
                           " viewBox=\"0 0 %d %d\" shape-rendering=\"crispEdges\" role=\"img\""
                           " aria-label=\"QR code\"><rect width=\"%d\" height=\"%d\""
                           " fill=\"#fff\"/><path fill=\"#000\" d=\"",
                           style->size, style->size, side, side, side, side);
    for (int y = 0; y < code->width; y++) {
        for (int x = 0; x < code->width; x++) {
            const int start = x;
            while (is_dark(code, x, y))
                x++;
            if (x > start)
                g_string_append_printf(out, "M%d %dh%dv1h-%dz", start + style->margin,
                                       y + style->margin, x - start, x - start);
        }
    }
    g_string_append(out, "\"/></svg>\n");
    return true;
}

/* Every module gets the same whole number of pixels, and what is left over widens the margin. */
typedef struct {
    const QRcode *code;
    int size;
    int module_pixels;
    int offset;
} Raster;

/* A bit a pixel, where 1 is white. */
static void draw_row(const Raster *raster, int y, uint8_t *row)
{
    memset(row, 0xFF, (raster->size + 7) / 8);
    const int extent = raster->code->width * raster->module_pixels;
    if (y < raster->offset || y >= raster->offset + extent)
        return;
    const int module_y = (y - raster->offset) / raster->module_pixels;
    for (int x = raster->offset; x < raster->offset + extent; x++)
        if (is_dark(raster->code, (x - raster->offset) / raster->module_pixels, module_y))
            row[x / 8] &= ~(0x80U >> (x % 8));
}

static void append_bytes(png_structp png, png_bytep bytes, size_t length)
{
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)length);
}

static void flush_nothing(png_structp png G_GNUC_UNUSED)
{
}

/* With valid sizes libpng fails only for want of memory, and then aborts, as GLib does. */
static void write_raster(GString *out, const Raster *raster)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    g_assert(info);
    png_set_write_fn(png, out, append_bytes, flush_nothing);
    png_set_IHDR(png, info, raster->size, raster->size, 1, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_pHYs(png, info, PIXELS_PER_METRE, PIXELS_PER_METRE, PNG_RESOLUTION_METER);
    png_write_info(png, info);

    uint8_t row[QR_SIZE_MAX / 8];
    for (int y = 0; y < raster->size; y++) {
        if (y == 0 || (y - raster->offset) % raster->module_pixels == 0)
            draw_row(raster, y, row);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

bool qr_write_png(GString *out, const char *text, const QrStyle *style, Problem *problem)
{
    g_assert(style->size <= QR_SIZE_MAX);
    g_autoptr(QRcode) code = encode(text, style, problem);
    if (!code)
        return false;
    const int side = code->width + 2 * style->margin;
    const int module_pixels = style->size / side;
    if (module_pixels < MODULE_MIN_PIXELS)
        return problem_invalid(problem, "size", "must be at least %d for this code to scan",
                               side * MODULE_MIN_PIXELS);
    write_raster(out, &(Raster){code, style->size, module_pixels,
                                (style->size - code->width * module_pixels) / 2});
    return true;
}
