"""A program that writes a picture, scaled to fit, as its width, its height and BGRA pixels.

    python thumbnail.py FILE WIDTH HEIGHT [--see-through]

It is put on white, as a map is printed, unless it is to stay see-through. Then its alpha is
premultiplied. If it cannot be read, the last line on stderr says why.

A small file can unpack to more memory than the appliance has to spare, so it is not done there.
"""

import struct
import sys

from PIL import Image, ImageOps

MAX_PIXELS = 40_000_000  # as unpacked; a JPEG is unpacked at down to an eighth of its size
FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def thumbnail(path: str, room: tuple[int, int], see_through: bool = False) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = None  # its limit is on the size before `draft`
    image: Image.Image = Image.open(path, formats=FORMATS)
    image.draft("RGB", (max(room), max(room)))
    if image.width * image.height > MAX_PIXELS:
        raise ValueError(f"it has over {MAX_PIXELS // 1_000_000} million pixels")
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":  # converting would clip it to white
        image = image.point(lambda level: level / 257)
    if image.mode != "RGB" or image.has_transparency_data:
        image = image.convert("RGBA")
    scale = min(room[0] / image.width, room[1] / image.height)
    size = max(1, round(scale * image.width)), max(1, round(scale * image.height))
    image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2).convert("RGBA")
    return image if see_through else Image.alpha_composite(Image.new("RGBA", size, "white"), image)


def main(path: str, width: str, height: str, *options: str) -> None:
    try:
        small = thumbnail(path, (int(width), int(height)), "--see-through" in options)
    except FileNotFoundError:
        sys.exit("the file is missing")
    except (OSError, SyntaxError):  # Pillow raises either for a broken file
        sys.exit("the file is damaged, or is not a picture")
    except ValueError as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(struct.pack("II", *small.size) + small.tobytes("raw", "BGRa"))


if __name__ == "__main__":
    main(*sys.argv[1:])
