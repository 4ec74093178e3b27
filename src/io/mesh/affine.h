// Places a scene graph's vertices, in double precision so that a distant model keeps its detail.
#pragma once

#include "io/mesh/builder.h"

// The last column is the translation.
typedef struct affine {
    double rows[3][4];
} affine;

#define AFFINE_IDENTITY ((affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

// Applies `second` first.
static inline affine affine_multiply(const affine *first, const affine *second) {
    affine product;
    for (int i = 0; i < 3; i++) {
        const double *row = first->rows[i];
        for (int k = 0; k < 4; k++)
            product.rows[i][k] = row[0] * second->rows[0][k] + row[1] * second->rows[1][k] +
                                 row[2] * second->rows[2][k] + (k == 3 ? row[3] : 0);
    }
    return product;
}

// Returns whether the transform mirrors, so that a face's corners must be reversed. Normals go by
// the cofactors, which are the inverse transpose times the determinant.
static inline bool transform_vertex(const affine *transform, mesh_vertex *vertex) {
    const mesh_vertex given = *vertex;
    double normal[3];
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        const double *row = transform->rows[i];
        const double *a = transform->rows[(i + 1) % 3];
        const double *b = transform->rows[(i + 2) % 3];
        double cofactors[] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                              a[0] * b[1] - a[1] * b[0]};

        vertex->position[i] = row[0] * given.position[0] + row[1] * given.position[1] +
                              row[2] * given.position[2] + row[3];
        normal[i] = cofactors[0] * given.normal[0] + cofactors[1] * given.normal[1] +
                    cofactors[2] * given.normal[2];
        determinant += row[0] * cofactors[0];
    }

    for (int i = 0; i < 3; i++)
        vertex->normal[i] = (float)(determinant < 0 ? -normal[i] : normal[i]);
    return determinant < 0;
}
