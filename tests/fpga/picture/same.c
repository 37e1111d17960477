/* Succeeds if two pictures are the same, but for the few values that another order of summing rounds the other way. */
#include <stdio.h>
#include <stdlib.h>

#include "image/image.h"

int main(int argc, char **argv) {
    image a = {0}, b = {0};
    image_error error;
    bool same = argc == 3 && image_read(argv[1], &a, &error) && image_read(argv[2], &b, &error) && a.width == b.width &&
                a.height == b.height;
    size_t differing = 0;
    for (size_t i = 0; same && i < a.width * a.height * 3; i++) {
        const int difference = abs(image_pixel(&a, 0, 0)[i] - image_pixel(&b, 0, 0)[i]);
        differing += difference > 0;
        same = difference <= 1;
    }
    printf("%zu values of %zu differ\n", differing, a.width * a.height * 3);
    same &= differing <= a.width * a.height / 10000;
    image_free(&a);
    image_free(&b);
    return !same;
}
