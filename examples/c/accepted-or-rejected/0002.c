/* A structure may point to itself */
struct node { struct node *next; };
