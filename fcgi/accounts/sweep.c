#include "accounts/sweep.h"

#include "store/db.h"

bool accounts_sweep(Problem *problem)
{
    return db_delete_expired("sessions", problem) && db_delete_expired("invites", problem) &&
           db_delete_expired("throttles", problem);
}
