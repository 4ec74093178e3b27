// DetourCrowd on a navigation mesh of one square.
#include "peers.h"

#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

struct detour {
    dtNavMesh mesh;
    dtCrowd crowd;
};

static bool build_square(dtNavMesh *mesh, float side, float radius) {
    const unsigned short none = 0xffff;
    const unsigned short corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, none, none, none, none};
    const unsigned short flags = 1;
    const unsigned char area = 0;

    dtNavMeshCreateParams params = {};
    params.verts = corners;
    params.vertCount = 4;
    params.polys = polygon;
    params.polyFlags = &flags;
    params.polyAreas = &area;
    params.polyCount = 1;
    params.nvp = 4;
    params.bmax[0] = params.bmax[2] = params.cs = side;
    params.bmax[1] = params.ch = 1;
    params.walkableHeight = 2;
    params.walkableRadius = radius;
    params.walkableClimb = 0.5f;

    unsigned char *data;
    int size;
    return dtCreateNavMeshData(&params, &data, &size) &&
           dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA));
}

detour *detour_create(int count, const float *x, const float *y, float side, float radius,
                      float range, bool avoids) {
    detour *peer = new detour;
    if (!build_square(&peer->mesh, side, radius) || !peer->crowd.init(count, radius, &peer->mesh)) {
        delete peer;
        return nullptr;
    }

    dtCrowdAgentParams params = {};
    params.radius = radius;
    params.height = 2;
    params.maxAcceleration = 32;
    params.maxSpeed = SPEED;
    params.collisionQueryRange = range;
    params.separationWeight = 2;
    params.updateFlags = avoids ? DT_CROWD_OBSTACLE_AVOIDANCE : DT_CROWD_SEPARATION;

    dtPolyRef square = peer->mesh.getPolyRefBase(peer->mesh.getTileAt(0, 0, 0));
    for (int i = 0; i < count; i++) {
        const float position[] = {x[i], 0, y[i]};
        const float target[] = {avoids ? (i % 2 ? side : 0) : side / 2, 0,
                                avoids ? y[i] : side / 2};
        peer->crowd.requestMoveTarget(peer->crowd.addAgent(position, &params), square, target);
    }
    return peer;
}

void detour_step(void *crowd) {
    static_cast<detour *>(crowd)->crowd.update(STEP_SECONDS, nullptr);
}

float detour_mean_speed(detour *peer) {
    float sum = 0;
    for (int i = 0; i < peer->crowd.getAgentCount(); i++) {
        const float *velocity = peer->crowd.getAgent(i)->vel;
        sum += hypotf(velocity[0], velocity[2]);
    }
    return sum / static_cast<float>(peer->crowd.getAgentCount());
}

void detour_destroy(detour *peer) {
    delete peer;
}
