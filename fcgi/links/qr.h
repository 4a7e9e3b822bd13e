/* QR codes for print: black on opaque white, inside the quiet zone that scanners need. */
#pragma once

#include "support/problem.h"

enum {
    QR_SIZE_MIN = 64,
    QR_SIZE_DEFAULT = 1024,
    QR_SIZE_MAX = 4096,
    QR_MARGIN_DEFAULT = 4, /* what the standard asks for */
    QR_MARGIN_MAX = 16,
};

/* How much of the code may be dirty or covered: 7%, 15%, 25% or 30%. */
typedef enum {
    QR_CORRECTION_L,
    QR_CORRECTION_M,
    QR_CORRECTION_Q,
    QR_CORRECTION_H,
} QrCorrection;

typedef struct {
    int size;   /* the side in pixels, quiet zone included */
    int margin; /* the quiet zone, in modules */
    QrCorrection correction;
} QrStyle;

#define QR_STYLE_DEFAULT ((QrStyle){QR_SIZE_DEFAULT, QR_MARGIN_DEFAULT, QR_CORRECTION_M})

/* Reads the fields `size`, `margin` and `correction` (L, M, Q or H). NULL or "" is the default. */
bool qr_style_parse(const char *size, const char *margin, const char *correction, QrStyle *style,
                    Problem *problem);

/* Both append to `out`. The SVG has no XML declaration, style or script, so a page can inline it.
 */
typedef bool QrWriter(GString *out, const char *text, const QrStyle *style, Problem *problem);
QrWriter qr_write_svg;
QrWriter qr_write_png;
