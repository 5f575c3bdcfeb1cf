using UnityEngine;

// Tells a face material which way the head looks. Put it on a child of the head bone, turned so
// that its +Z points out of the face and its +Y up.
[ExecuteAlways]
public class HeadAxes : MonoBehaviour
{
    public Material faceMaterial;

    void LateUpdate()
    {
        if (faceMaterial != null)
        {
            faceMaterial.SetVector("_HeadForward", transform.forward);
            faceMaterial.SetVector("_HeadLeft", -transform.right);
        }
    }
}
