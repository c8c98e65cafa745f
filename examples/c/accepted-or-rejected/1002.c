/* A structure cannot hold itself */
struct node { struct node next; };
